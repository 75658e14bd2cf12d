"""How fetchers carry out a step's `public_only` and `send_credentials`."""

import socket
from collections.abc import Mapping

from ._body import ACCEPT_ENCODING
from ._native import USER_AGENT, is_public_address

# Any header can hold a secret, as X-Api-Key does, so it is the harmless ones that are listed.
HARMLESS_HEADERS = frozenset({"accept", "accept-encoding", "accept-language", "from", "user-agent"})


class PrivateAddressError(Exception):
    """A `public_only` step led to an address that is not public."""


def require_public_address(address: str) -> None:
    if not is_public_address(address):
        raise PrivateAddressError(address)


def require_public_name(host: str) -> None:
    """Looks the name up before any connection is opened, so that a hop cannot probe private ports."""
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return  # The client's own look-up comes next, and reports this.
    for *_, address in answers:
        require_public_address(str(address[0]))


def request_headers(
    of_client: Mapping[str, str], stock_agent: str, given: Mapping[str, str], send_credentials: bool
) -> dict[str, str]:
    """The headers of one request. `stock_agent` is the User-Agent of a client on which none was set."""
    headers = {name.lower(): value for name, value in of_client.items()}
    if headers.get("user-agent", stock_agent) == stock_agent:
        headers["user-agent"] = USER_AGENT
    headers.update((name.lower(), value) for name, value in given.items())
    headers["accept-encoding"] = ACCEPT_ENCODING
    return {name: value for name, value in headers.items() if send_credentials or name in HARMLESS_HEADERS}
