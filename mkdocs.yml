site_name: astrozoo
strict: true
# The pages can then be opened straight from the disk. Search needs a server.
use_directory_urls: false
hooks: [docs/site_hooks.py]
exclude_docs: |
  *.py
  __pycache__/
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /source/

theme:
  name: material
  font: false # the theme's own fonts come from another site
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: indigo }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: indigo }
extra:
  generator: false
extra_css: [site.css]
markdown_extensions:
  - mdx_truly_sane_lists # nests lists as GitHub does
  - pymdownx.superfences
  - tables
  - toc: { permalink: true, toc_depth: 3 }

nav:
  - Home: index.md
  - Installing: install.md
  - Guides:
      - guides/train_a_bot.md
      - guides/benchmark_a_strategy.md
      - guides/report_results.md
      - guides/study_a_game.md
  - The games:
      - games/empire_admiral_fleet.md
      - games/merchant_prince.md
      - games/galaxy_trucker.md
      - games/starfarers.md
      - Numbered rules:
          - rules/empire_admiral_fleet.md
          - rules/merchant_prince.md
          - rules/galaxy_trucker.md
          - rules/starfarers.md
  - Using the games: [interfaces.md, data.md, collections.md, openspiel.md, play.md, replays.md]
  - Agents: [agents.md, search.md, expert.md, text_agents.md]
  - Training: [learning.md, training.md, runs.md, configs.md, networks.md, other_trainers.md]
  - Measuring: [arena.md, failures.md, workers.md, benchmark.md, exploit.md]
  - Figures: [results.md, performance.md]
  - Reference:
      - reference/commands.md
      - reference/envs.md
      - reference/agents.md
      - reference/arena.md
      - reference/training.md
      - reference/authoring.md
      - reference/games.md
      - reference/configs.md
      - reference/suites.md
      - files.md
      - glossary.md
  - Extending: [adding_a_game.md, architecture.md, contributing.md, changelog.md]
