"""The reward audit: can a policy get the reward without doing the job?"""

from truegym.audit.remote.suite import check_url
from truegym.audit.results import Check, Report
from truegym.audit.suite import check_env

__all__ = ["Check", "Report", "check_env", "check_url"]
