"""How fetchers carry out a step's `public_only` and `send_credentials`."""

import socket
from collections.abc import Mapping

from ._native import ACCEPT_ENCODING, USER_AGENT, Step, is_public_address, may_send_header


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


def may_send(name: str, step: Step) -> bool:
    return may_send_header(name, step.kind, step.send_credentials)


def request_headers(
    of_client: Mapping[str, str], stock_agent: str, given: Mapping[str, str], step: Step
) -> dict[str, str]:
    """The headers of one request. `stock_agent` is the User-Agent of a client on which none was set."""
    headers = {name.lower(): value for name, value in of_client.items()}
    if headers.get("user-agent", stock_agent) == stock_agent:
        headers["user-agent"] = USER_AGENT
    headers.update((name.lower(), value) for name, value in given.items())
    headers["accept-encoding"] = ACCEPT_ENCODING
    # Some firewalls refuse a request with no Accept.
    return {"accept": "*/*"} | {name: value for name, value in headers.items() if may_send(name, step)}
