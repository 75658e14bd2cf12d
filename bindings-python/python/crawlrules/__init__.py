"""What Googlebot does with a status, a redirect, a robots.txt file or a network error."""

from ._native import (
    USER_AGENT,
    VERSION,
    Crawler,
    Directives,
    Explanation,
    Finding,
    Flip,
    History,
    Hop,
    RedirectChain,
    Robots,
    RobotsCache,
    Step,
    UrlStatus,
    Verdict,
    Visit,
    classify,
    classify_error,
    classify_response,
    crawler_name,
    diff,
    is_public_address,
    lint,
    robots_url,
    size_limit,
)
from .names import *  # noqa: F403 (generated, with its own __all__)
from .names import __all__ as _names

__version__ = VERSION

__all__ = [
    "USER_AGENT",
    "Crawler",
    "Directives",
    "Explanation",
    "Finding",
    "Flip",
    "History",
    "Hop",
    "RedirectChain",
    "Robots",
    "RobotsCache",
    "Step",
    "UrlStatus",
    "Verdict",
    "Visit",
    "classify",
    "classify_error",
    "classify_response",
    "crawler_name",
    "diff",
    "is_public_address",
    "lint",
    "robots_url",
    "size_limit",
]
__all__ += _names
