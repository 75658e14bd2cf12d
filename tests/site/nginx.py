"""A real nginx on loopback, for tests and benchmarks."""

import contextlib
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr crit;
worker_rlimit_nofile 8192; events {{ worker_connections 4096; }}
http {{
  access_log off; default_type text/html; sendfile on; keepalive_requests 100000;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  {http}
  server {{ {listen} {server} }}
}}
"""


@contextlib.contextmanager
def nginx(server, http="", addresses=("127.0.0.1",), listen_options=""):
    """Gives the port, and the folder that relative paths in the configuration start from."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    listen = " ".join(f"listen {address}:{port} {listen_options};" for address in addresses)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(CONFIGURATION.format(http=http, listen=listen, server=server))
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        with subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
            try:
                while process.poll() is None and not _is_listening(addresses[-1], port):
                    time.sleep(0.01)
                assert process.poll() is None, "nginx did not start"
                yield port, Path(folder)
            finally:
                process.terminate()


def _is_listening(address, port):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


def self_signed(folder):
    """The lines that make a server present a new certificate for 127.0.0.1, and that certificate."""
    key, certificate = Path(folder, "key.pem"), Path(folder, "certificate.pem")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
        " -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    )
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return f"ssl_certificate {certificate}; ssl_certificate_key {key};", certificate
