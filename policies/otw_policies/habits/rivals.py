"""Tools and conventions that stand in for one another."""

RIVALS = (
    "npm pnpm yarn bun",
    "pip pip3 uv poetry pipenv conda pdm",
    "jest vitest mocha ava jasmine",
    "pytest unittest nose",
    "rspec minitest",
    "cypress playwright selenium puppeteer",
    "prettier biome dprint",
    "eslint biome oxlint",
    "black ruff yapf autopep8",
    "flake8 ruff pylint",
    "mypy pyright",
    "docker podman",
    "terraform tofu pulumi",
    "maven mvn gradle",
    "webpack vite rollup parcel esbuild",
    "requests httpx aiohttp",
    "axios fetch ky",
    "moment dayjs date-fns luxon",
    "pandas polars",
    "redux zustand jotai mobx",
    "prisma drizzle typeorm sequelize",
    "postgres mysql sqlite mongodb",
    "grep rg ripgrep",
    "tabs spaces",
    "camelcase snake_case kebab-case",
    "english korean japanese chinese german french spanish",
)
"""Each line holds choices of which a project takes one. Agents reach for the first."""

TOOLS = frozenset(
    " ".join(RIVALS[:-1]).split()
    + "ansible brew cargo curl deno fd gh gofmt helm kubectl lodash npx python3 sed sudo tailwind "
    "tsc wget".split()
) - {"requests", "fetch", "moment", "black", "nose"}
