"""An HTTPS reverse proxy on loopback that puts a server behind a path prefix, as a host of Spaces does."""

import asyncio
import contextlib
import ssl
import subprocess
import threading
from functools import partial
from urllib.parse import urlsplit

from tests.support import free_port, need_program

PREFIX = "/team/space"
# The one page outside the prefix. Opened as `localhost`, it is another site than its frame.
FRAMING_PAGE = "/framing"
_FRAME = (
    f'<iframe src="https://127.0.0.1:{{port}}{PREFIX}/web?__theme=dark" width="1200" height="700" '
    'sandbox="allow-forms allow-same-origin allow-scripts"></iframe>'
)
_NEW_CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"


async def _answer(upstream, port, reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError, EOFError, asyncio.CancelledError):
        request, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        path = request.split()[1]
        if not f"{path}/".startswith(f"{PREFIX}/"):
            status, page = (200, _FRAME.format(port=port)) if path == FRAMING_PAGE else (404, "")
            writer.write(f"HTTP/1.0 {status} Proxy\r\nContent-Type: text/html\r\n\r\n{page}".encode())
            return
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        headers |= {"x-forwarded-host": headers["host"], "host": upstream.netloc}
        if "upgrade" not in headers:
            headers["connection"] = "close"  # so that every request has its path rewritten
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        from_server, to_server = await asyncio.open_connection(upstream.hostname, upstream.port)
        to_server.write(f"{request.replace(path, path.removeprefix(PREFIX) or '/')}\r\n{head}\r\n".encode())
        await asyncio.gather(_pump(reader, to_server), _pump(from_server, writer))


async def _pump(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)


@contextlib.contextmanager
def https_proxy(url, folder):
    """Yield the proxy's port."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = [need_program("openssl"), *_NEW_CERTIFICATE.split(), "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    port, listening, finished = free_port(), threading.Event(), threading.Event()

    async def listen():
        answer = partial(_answer, urlsplit(url), port)
        with contextlib.closing(await asyncio.start_server(answer, "127.0.0.1", port, ssl=context)):
            listening.set()
            await asyncio.to_thread(finished.wait)

    thread = threading.Thread(target=lambda: asyncio.run(listen()), daemon=True)
    thread.start()
    assert listening.wait(60)
    try:
        yield port
    finally:
        finished.set()
        thread.join()
