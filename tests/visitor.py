"""A signed-in person, who sends a running installation the requests that the pages would."""

import json
import re
import uuid
from base64 import b64encode

import requests

from tests.installation import PASSWORD

CHUNK_BYTES = 16 * 1024**2


class Visitor:
    def __init__(self, site, name="owner"):
        self.url, self.session = site.url, requests.Session()
        self.session.trust_env = False
        self.get("/accounts/login/")
        self.post("/accounts/login/", {"username": name, "password": PASSWORD})
        assert "sessionid" in self.session.cookies
        self._account = None

    def send(self, method, path, headers=None, **options):
        script = {"X-CSRFToken": self.session.cookies.get("csrftoken"), "X-Requested-With": "tests"}
        # A connection that was kept would be dead after the restarts that tests cause.
        headers = script | {"Connection": "close"} | (headers or {})
        return self.session.request(
            method, self.url + path, headers=headers, allow_redirects=False, timeout=120, **options
        )

    def expect(self, method, path, **options):
        response = self.send(method, path, **options)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text[:300]}"
        return response

    def get(self, path, **options):
        return self.expect("GET", path, **options)

    def post(self, path, data=None, **options):
        return self.expect("POST", path, data=data, **options)

    def create_project(self):
        """Returns its path."""
        return self.post("/", {"name": f"Project {uuid.uuid4().hex[:6]}"}).headers["Location"]

    def announce(self, project, name, size_bytes):
        described = f"filename {b64encode(name.encode()).decode()}"
        headers = {"Upload-Length": str(size_bytes), "Upload-Metadata": described}
        return self.send("POST", f"{project}uploads/", headers)

    def send_chunk(self, upload, offset, chunk):
        headers = {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
        return self.send("PATCH", upload, headers, data=chunk)

    def upload(self, project, path):
        upload = self.announce(project, path.name, path.stat().st_size).headers["Location"]
        with path.open("rb") as file:
            for offset in range(0, path.stat().st_size, CHUNK_BYTES):
                self.send_chunk(upload, offset, file.read(CHUNK_BYTES)).raise_for_status()

    def open_video(self, video_id):
        page = self.get(f"/videos/{video_id}/").text
        self._account = json.loads(re.search(r'"account": ("[^"]*"|\d+)', page)[1])

    def mark(self, video_id, frame):
        if not self._account:
            self.open_video(video_id)
        ids = {"id": str(uuid.uuid4()), "mark": str(uuid.uuid4())}
        change = {"kind": "mark", "fields": {"frame": frame}} | ids
        batch = {"account": self._account, "changes": [change]}
        assert not self.post(f"/videos/{video_id}/changes/", json=batch).json()["refusals"]

    def marked_frames(self, video_id):
        return [mark["frame"] for mark in self.get(f"/videos/{video_id}/marks/").json()["marks"]]

    def act_on(self, project, video_id, action):
        self.post(f"{project}videos/actions/", {"action": action, "video": video_id})
