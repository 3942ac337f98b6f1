"""`train`, which turns its arguments into a config, and starts or resumes a run."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..envs.engine import find_game
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import find
from ..envs.utils.validation import MAX_SEED, read_number, whole_number
from .expert import ExpertConfig, ExpertTrainer, default_expert_config
from .ppo.callbacks import parse_callbacks
from .ppo.config import Config, R, RunConfig, default_config, extended, read_config
from .ppo.custom_policy import PolicySpec, parse_policy
from .ppo.loading import Source, custom_run, weights_of
from .ppo.model import Device
from .ppo.trainer import RunSetup, run
from .run.folder import RunDir
from .run.monitor import Progress
from .run.seeds import run_seeds

ConfigSource = RunConfig | Mapping[str, Any] | Source | None


def train(
    game: str,
    out: Source,
    steps: int | float | None = None,
    seed: int | None = None,
    *,
    agent: str = "policy",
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
    """Train an agent by the game's recipe.

    Args:
        game: The game's name.
        out: A new folder for the run, or with `resume` the folder of the run to continue.
        steps: The number of decisions to learn from. All stages are scaled alike.
        seed: On one kind of CPU, the same seed and config give the same weights.
        agent: "policy" for MaskablePPO, or "expert" for the value network of `expert`. The latter
            has an `ExpertConfig`, starts from "expert" or another of its kind, and takes no
            argument after `resume` but `progress`.
        config: A `Config`, a dict or a TOML or JSON file, whose keys replace the recipe's.
        start: "pretrained", a run or a weights file to fine-tune. It stays the run's best policy
            until an evaluation matches it.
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
        **options: The game's rule options, `reward` and `max_steps`.

    Returns:
        The run's folder, whose path also names its best policy as an agent.
    """
    if find(agent, ("policy", "expert"), "kind of agent to train") == "expert":
        given = {"seeds": seeds, "cluster": cluster, "callback": callback, "policy": policy}
        given |= {"policy_kwargs": policy_kwargs, "allow_pickle": allow_pickle or None}
        given["device"] = None if str(device) in ("auto", "cpu") else device
        if refused := [name for name, value in given.items() if value is not None]:
            raise AstrozooError(f"{refused[0]} is for training a policy, and an expert takes none.")
        keys = _keys(config, ExpertConfig) | _argument_keys(steps, seed, start)
        return _train_expert(game, RunDir(out), keys, resume, progress, options)
    run_dir, keys = RunDir(out), _keys(config, Config)
    given_policy, policy_keys = parse_policy(policy, policy_kwargs)
    keys |= policy_keys | _argument_keys(steps, seed, start)
    if given_policy:
        keys["policy"] = given_policy.name
    chosen = _resolve(game, run_dir, keys, resume, options)
    source = run_dir if resume else custom_run(chosen.start) if chosen.start else None
    spec = given_policy or _stored_policy(chosen, source, allow_pickle)
    setup = RunSetup(spec, device, parse_callbacks(callback))
    begun = len(run_dir.seed_runs()) if resume else 0
    if seeds is None and cluster is None and not begun:
        run(chosen, setup, run_dir, resume, Progress(progress))
    else:
        seeds = max(begun, 1) if seeds is None else seeds
        run_seeds(chosen, setup, run_dir, resume, progress, seeds, cluster)
    return run_dir.path


def _train_expert(
    game: str,
    run_dir: RunDir,
    keys: dict[str, Any],
    resume: bool,
    progress: bool,
    options: Mapping[str, Any],
) -> Path:
    if resume and run_dir.model.exists():
        raise AstrozooError(f"{run_dir.path} is a policy's run. Resume it without --agent expert.")
    base = run_dir.stored(ExpertConfig) if resume else default_expert_config(game)
    chosen = _changed(game, base, keys, options)
    if resume:
        chosen = _continued(base, chosen)
    else:
        run_dir.require_unused()
        if chosen.start is not None and "stages" not in keys:  # the earlier ones would undo it
            chosen = chosen.model_copy(update={"stages": chosen.stages[-1:]})
    trainer = ExpertTrainer(chosen, run_dir, Progress(progress))
    with run_dir.held(new=not resume):
        run_dir.store_config(chosen)
        trainer.train()
    return run_dir.path


def _argument_keys(steps: Any, seed: Any, start: Source | None) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    if steps is not None:
        number = read_number(steps) if isinstance(steps, str) else steps
        keys["steps"] = whole_number(number, "steps", 1)
    if seed is not None:
        keys["seed"] = whole_number(seed, "seed", 0, MAX_SEED)
    if start is not None:
        keys["start"] = os.fspath(start)
    return keys


def _resolve(
    game: str, run_dir: RunDir, keys: dict[str, Any], resume: bool, options: Mapping[str, Any]
) -> Config:
    """The recipe, or the resumed run's config, with the user's keys and options."""
    game = find_game(game).NAME
    base = run_dir.stored_config() if resume else default_config(game)
    if not resume and ("teacher" in keys or keys.get("teacher_temperature") == 0):
        # The recipe's way to use its teacher's values suits that teacher alone.
        keys = {name: Config()[name] for name in ("teacher_temperature", "policy_exponent")} | keys
    chosen = _changed(game, base, keys, options)
    if not resume:
        return chosen if chosen.start is None else _fine_tuning(game, chosen, chosen.start, keys)
    if chosen.policy != base.policy:
        raise AstrozooError(
            f"--resume keeps a run's policy, which is {base.policy or 'the default'}, "
            f"not {chosen.policy or 'the default'}."
        )
    return _continued(base, chosen)


def _changed(game: str, base: R, keys: dict[str, Any], options: Mapping[str, Any]) -> R:
    for owner in (base.game, keys.pop("game", None)):
        if owner is not None and find_game(game) is not find_game(owner):
            raise AstrozooError(f"This run or config is for {owner}, not for {game}.")
    return base.changed(keys).changed({"options": options})


def _stored_policy(config: Config, source: RunDir | None, allow_pickle: bool) -> PolicySpec:
    """The policy that a config records, from the run that is resumed or started from."""
    if config.policy is None:
        return PolicySpec()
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


def _keys(config: ConfigSource, kind: type[RunConfig]) -> dict[str, Any]:
    if isinstance(config, RunConfig):
        config = config.model_dump()
    given = (
        {}
        if config is None
        else config
        if isinstance(config, Mapping)
        else read_config(config, kind)
    )
    if not given and isinstance(config, str | os.PathLike):
        warnings.warn(f"The config {config} is empty, so the whole recipe applies.", stacklevel=3)
    kind.parse(given, "config key")
    return {find(key, kind.model_fields, "config key"): value for key, value in given.items()}


def _continued(stored: R, asked: R) -> R:
    """The config of a resumed run, which may differ from the stored one only by more steps."""
    for name in stored.keys():  # noqa: SIM118
        if name != "steps" and _as_text(asked[name]) != _as_text(stored[name]):
            raise AstrozooError(
                f"--resume keeps a run's config, and this would change its {name}. To train on "
                "with other settings, start a new run with --start RUN."
            )
    if asked.steps < stored.steps:
        raise AstrozooError(f"This run has {stored.steps:,} steps; --resume can only add more.")
    return stored if asked.steps == stored.steps else extended(stored, asked.steps)


def _as_text(value: Any) -> Any:
    """Options as typed, so that 3 and "3" are equal."""
    is_table = isinstance(value, dict)
    return {key: str(each).lower() for key, each in value.items()} if is_table else value


def _fine_tuning(game: str, config: Config, start: str, keys: Mapping[str, Any]) -> Config:
    """The network is that of the start, and the recipe's earlier stages would undo its weights."""
    policy = config.policy
    if run_dir := custom_run(start):
        stored = run_dir.stored_config()
        if stored.game != game:
            raise AstrozooError(f"{start} was trained on {stored.game}, not on {game}.")
        network, policy = stored.network, policy or stored.policy
    else:
        network = weights_of(start, game).label.network
    if "network" in keys and network != config.network:
        raise AstrozooError(f"The config gives a network, and {start} has another. Leave it out.")
    stages = config.stages if "stages" in keys else config.stages[-1:]
    return config.model_copy(update={"network": network, "stages": stages, "policy": policy})
