"""`arpm-bench cache`."""

import typer

app = typer.Typer(help="Inspect or empty the cache of finished tasks.", no_args_is_help=True)


@app.command()
def info() -> None:
    """Show where the cache is, and how much it holds."""
    from arpm_bench.engine.cache import Cache

    usage = Cache().usage()
    print(f"Folder:    {usage.folder}")
    print(f"Tasks:     {usage.tasks:,} ({usage.cache_bytes / 1e6:.1f} of {usage.limit_bytes / 1e6:,.6g} MB)")
    print(f"Downloads: {usage.download_bytes / 1e6:.1f} MB")


@app.command()
def clear() -> None:
    """Forget every finished task. Downloads and results folders stay."""
    from arpm_bench.engine.cache import Cache

    cache = Cache()
    tasks = cache.usage().tasks
    cache.clear()
    cache.close()
    print(f"Removed {tasks:,} tasks from {cache.path}.")
