"""`train`, which turns its arguments into a config, and starts or resumes a run."""

import os
import warnings
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from .. import envs
from ..agents.neural.architecture import NetworkConfig, NetworkLayout
from ..envs.engine import find_game, find_task
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import find, plain
from .expert.config import ExpertConfig
from .expert.trainer import ExpertTrainer
from .ppo.callbacks import parse_callbacks
from .ppo.config import Config
from .ppo.custom_policy import PolicySpec, parse_policy
from .ppo.loading import custom_run, weights_of
from .ppo.model import Device
from .ppo.trainer import PolicyTrainer
from .run.config import R, RunConfig, Source, continued, read_config, read_recipe
from .run.folder import RunDir
from .run.loop import MakeTrainer, run
from .run.seeds import run_seeds

ConfigSource = RunConfig | Mapping[str, Any] | Source | None
_RECIPE_OF_AGENT = {"policy": "ppo", "expert": "expert"}


def train(
    game: str,
    out: Source,
    steps: int | float | None = None,
    seed: int | None = None,
    *,
    recipe: str | None = None,
    task: str | None = None,
    agent: str | None = None,
    config: ConfigSource = None,
    start: Source | None = None,
    resume: bool = False,
    seeds: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
    device: Device = "auto",
    callback: Any = None,
    policy: Any = None,
    policy_kwargs: Mapping[str, Any] | None = None,
    allow_pickle: bool = False,
    **options: Any,
) -> Path:
    """Train an agent by one of the game's recipes.

    Args:
        game: The game's name.
        out: A new folder for the run, or with `resume` the folder of the run to continue.
        steps: The number of decisions to learn from. All stages are scaled alike.
        seed: On one kind of CPU, the same seed and config give the same weights.
        recipe: "ppo", the default, trains a policy with a teacher, and "scratch" with none.
            "expert" trains the value network of `expert`: it has an `ExpertConfig`, runs on the
            CPU, and takes no task, callback, policy or pickle.
        task: One of `envs.spec(game).tasks`, in place of the recipe's `tables`.
        agent: The same choice by what is trained: "policy" for "ppo", or "expert".
        config: A `Config`, a dict or a TOML or JSON file, whose keys replace the recipe's.
        start: "pretrained" or "expert", a run or a weights file to fine-tune. These stay the run's
            best weights until an evaluation matches them.
        resume: Whether to continue the run in `out` from its last checkpoint.
        seeds: The number of runs to train in subfolders, from `seed` up.
        cluster: "local", "auto" or the address of a Ray cluster on which to train them.
        progress: Whether to print each evaluation and show a bar.
        device: A torch device, or "auto" for a GPU if torch can use one. Games run on the CPU.
        callback: Stable-Baselines3 callbacks, as `learn` takes them. They see the whole run as one
            call of `learn`. If one stops it, the policy is evaluated and saved as it then stands.
        policy: "MlpPolicy" or any MaskablePPO policy class, in place of the config's `network`.
        policy_kwargs: The policy's arguments. If they describe a network, as `net_arch` and
            `features_extractor_class` do, the default policy is "MlpPolicy".
        allow_pickle: Whether a run that is resumed or started from may supply its own `policy`
            and `policy_kwargs`, by running the pickles in its `model.zip`.
        **options: The game's rule options, `reward`, `max_steps` and `observation`.

    Returns:
        The run's folder, whose path also names its best weights as an agent.
    """
    if agent is not None:
        if recipe is not None:
            raise AstrozooError("agent and recipe both choose the recipe. Give recipe alone.")
        recipe = _RECIPE_OF_AGENT[find(agent, _RECIPE_OF_AGENT, "kind of agent to train")]
    run_dir = RunDir(out)
    base = _base_config(game, run_dir, recipe, resume)
    keys = _config_keys(config, type(base))
    spec, policy_keys = parse_policy(policy, policy_kwargs)
    if isinstance(base, ExpertConfig):
        given = {"task": task, "callback": callback, "policy": spec, "allow_pickle": allow_pickle}
        given["device"] = str(device) not in ("auto", "cpu")
        if refused := next(filter(given.get, given), None):
            raise AstrozooError(f"{refused} is for training a policy, and an expert takes none.")
    if task is not None:
        keys["task"] = find_task(game, task).name
        keys |= {} if resume or "tables" in keys else {"tables": [{}]}
    if keys.get("task") and not resume:
        own = find_task(game, keys["task"]).name
        base = base.parse(read_recipe(game, base.recipe, own), "config key")
    chosen = resolve(base, keys | policy_keys | argument_keys(steps, seed, start), options, resume)
    make: MakeTrainer = ExpertTrainer
    callbacks = parse_callbacks(callback)
    if isinstance(chosen, Config):
        spec = spec or stored_policy(chosen, run_dir, resume, allow_pickle)
        make = partial(PolicyTrainer, policy=spec, device=device, callbacks=callbacks)
    begun = len(run_dir.seed_runs()) if resume else 0
    if seeds is None and cluster is None and not begun:
        run(make, chosen, run_dir, resume, progress)
    elif callbacks:
        raise AstrozooError(
            "A callback follows one run in this process, so it cannot go with seeds or cluster. "
            "Call train once for each seed."
        )
    else:
        seeds = max(begun, 1) if seeds is None else seeds
        device = str(device) if isinstance(chosen, Config) else "cpu"
        run_seeds(make, chosen, run_dir, resume, progress, seeds, cluster, device)
    return run_dir.path


def _base_config(game: str, run_dir: RunDir, recipe: str | None, resume: bool) -> RunConfig:
    """Read the recipe, or the config of the run that is resumed."""
    named = read_recipe(game, "ppo" if recipe is None else recipe)
    keys = read_config(run_dir.config) if resume and run_dir.config.is_file() else named
    kind = ExpertConfig if "agent" in keys else Config
    if not resume:
        return kind.parse(named, "config key")
    stored = run_dir.stored(kind)
    _require_game(stored.game, game)
    if recipe is not None and named["recipe"] != stored.recipe:
        raise AstrozooError(f"--resume keeps a run's recipe, which is {stored.recipe}.")
    return stored


def argument_keys(steps: Any, seed: Any, start: Source | None) -> dict[str, Any]:
    """The arguments that stand for config keys, if they are given."""
    keys = {"steps": steps, "seed": seed, "start": None if start is None else os.fspath(start)}
    return {key: value for key, value in keys.items() if value is not None}


def resolve(base: R, keys: dict[str, Any], options: Mapping[str, Any], resume: bool) -> R:
    """Apply the user's keys and options to a recipe, or to the config of a resumed run."""
    _require_game(keys.pop("game", None), base.game or "")
    if plain(recipe := keys.pop("recipe", base.recipe)) != plain(base.recipe):
        raise AstrozooError(f"This config is for --recipe {recipe}, not for {base.recipe}.")
    new_teacher = "teacher" in keys or keys.get("teacher_temperature") == 0
    if new_teacher and not resume:  # the recipe's use of its teacher's values suits no other
        keys = {name: Config()[name] for name in ("teacher_temperature", "policy_exponent")} | keys
    chosen = base.changed(keys).changed({"options": options})
    if resume:
        if isinstance(chosen, Config) and _has_network(chosen, base["network"]):
            chosen = chosen.model_copy(update={"network": base["network"]})
        return continued(base, chosen)
    if chosen.start is None:
        return chosen
    changes = _network_of_start(chosen, chosen.start, keys) if isinstance(chosen, Config) else {}
    if "stages" not in keys:  # the recipe's earlier stages would undo the start's weights
        changes["stages"] = chosen["stages"][-1:]
    return chosen.model_copy(update=changes)


def _require_game(owner: str | None, game: str) -> None:
    if owner is not None and find_game(game) is not find_game(owner):
        raise AstrozooError(f"This run or config is for {owner}, not for {game}.")


def stored_policy(config: Config, run_dir: RunDir, resume: bool, allow_pickle: bool) -> PolicySpec:
    """Load the policy that a config records, from the run that is resumed or started from."""
    if config.policy is None:
        return PolicySpec()
    source = run_dir if resume else custom_run(config.start) if config.start else None
    runs = [source, *map(RunDir, sorted(source.seed_runs()))] if source else []
    model = next((each.model for each in runs if each.model.is_file()), None)
    if model and allow_pickle:
        return PolicySpec.from_zip(model)
    message = f"This run trains {config.policy}. Give train() that policy and its policy_kwargs."
    if model:
        message += (
            f" Or, if you trust {model}, load them from its pickles with allow_pickle=True or "
            "--allow-pickle."
        )
    raise AstrozooError(message)


def _config_keys(config: ConfigSource, kind: type[RunConfig]) -> dict[str, Any]:
    """Check the argument `config`, and return its keys under their proper names."""
    if isinstance(config, RunConfig):
        config = config.model_dump()
    elif not isinstance(config, Mapping | None):
        path, config = config, read_config(config, kind)
        if not config:
            warnings.warn(f"The config {path} is empty, so the whole recipe applies.", stacklevel=3)
    kind.parse(given := config or {}, "config key")
    return {find(key, kind.model_fields, "config key"): value for key, value in given.items()}


def _network_of_start(config: Config, start: str, keys: Mapping[str, Any]) -> dict[str, Any]:
    """The keys `network` and `policy` that fit the weights which a policy starts from."""
    policy, game = config.policy, config.game or ""
    if run_dir := custom_run(start):
        stored = run_dir.stored(Config)
        _require_game(stored.game, game)
        network, policy = stored.network, policy or stored.policy
    else:
        weights = weights_of(start, game)
        network, theirs = weights.label.network, weights.layout().observation
        if theirs != _spec_of(config).observation:
            raise AstrozooError(
                f"{start} reads the {theirs} observation. Give observation={theirs}."
            )
    if "network" in keys and not _has_network(config, network):
        raise AstrozooError(f"The config gives a network, and {start} has another. Leave it out.")
    return {"network": network, "policy": policy}


def _spec_of(config: Config) -> envs.GameSpec:
    """The spec of a config's game, with the kind of observation that its policy reads."""
    observation = config.table_options()[0].get("observation", "default")
    return envs.spec(config.game or "", observation=observation)


def _has_network(config: Config, network: NetworkConfig) -> bool:
    """Whether a config describes this network, by its tables or by their fields."""
    spec = _spec_of(config)
    return config.network == network or (
        NetworkLayout(config.network, spec).wiring() == NetworkLayout(network, spec).wiring()
    )
