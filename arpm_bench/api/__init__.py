"""What the commands do, as functions. Each module here has one of them, which Python calls too."""

from arpm_bench.api.auditing import audit
from arpm_bench.api.checking import Checked, check
from arpm_bench.api.explaining import cost_of_explaining, explain
from arpm_bench.api.running import dry_run, read_results, run

__all__ = ["Checked", "audit", "check", "cost_of_explaining", "dry_run", "explain", "read_results", "run"]
