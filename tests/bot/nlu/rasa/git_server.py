"""git's own HTTP server, behind a password, on a stand-in forge."""

import asyncio
import base64
import os
from subprocess import PIPE

from aiohttp import web


class GitServer:
    """Serves the bare repository `folder` at `url`. Make it before `host` is entered."""

    def __init__(self, host, folder, writers=()):
        self.url = f"{host.url}/git/{host.repository}.git"
        self.writers = set(writers)
        self.readers = set()
        self.passwords_seen = set()
        self.moved_to = None
        self._folder = folder
        host.app.router.add_route("*", "/git/{name:.+}.git{path:/.+}", self._answer)

    async def _answer(self, request):
        basic = request.headers.get("Authorization", "").removeprefix("Basic ")
        password = base64.b64decode(basic).decode().partition(":")[2]
        self.passwords_seen |= {password} - {""}
        if self.moved_to:
            raise web.HTTPFound(self.moved_to + request.path_qs.partition(".git")[2])
        if password not in self.readers | self.writers:
            return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="git"'})
        if "git-receive-pack" in request.path_qs and password not in self.writers:
            return web.Response(status=403, text="Write access to repository not granted.")
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self._folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "someone",
            "REQUEST_METHOD": request.method,
            "PATH_INFO": request.match_info["path"],
            "QUERY_STRING": request.query_string,
            "CONTENT_TYPE": request.content_type,
        }
        backend = await asyncio.create_subprocess_exec(
            "git", "http-backend", env=variables, stdin=PIPE, stdout=PIPE
        )
        output, _ = await backend.communicate(await request.read())
        head, _, body = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        status = int(headers.pop("Status", "200")[:3])
        return web.Response(status=status, headers=headers, body=body)
