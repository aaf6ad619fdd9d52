"""Who may do what, for every URL. A new URL goes here, or test_access fails."""

from django.core.files.uploadedfile import SimpleUploadedFile

from dashboard.sharing.exports import PAPER_FILES, RUN_FILES
from dashboard.videos.streaming import FILES
from tests.dashboard.world import LINK_HOLDERS, Ask

NOBODY = ()
OWNER = ("owner",)
LABELLERS = ("labeller", *OWNER)
MEMBERS = ("viewer", *LABELLERS)
ADMINISTRATOR = ("administrator",)
SIGNED_IN = ("outsider", *ADMINISTRATOR, *MEMBERS)
EVERYONE = ("visitor", *LINK_HOLDERS, *SIGNED_IN)
# The upload, the label file and the token that the URLs name are the labeller's; the mark is not.
WHOSE_IT_IS = ("labeller",)
LIVE_LINKS = ("link", "link with footage")
FOOTAGE_LINK = ("link with footage",)

FILE = {"file": SimpleUploadedFile("labels.csv", b"video,frame\nwords.mp4,5\n")}
EXTERNAL = {"run_id": "external_run"}


def get(names):
    return [Ask(name) for name in names.split()]


def post(names):
    return [Ask(name, "POST") for name in names.split()]


def each_file(route, names, **instead):
    return [Ask(route, instead={"name": name} | instead) for name in names]


WHO_MAY = {
    NOBODY: [*get("first-account password-reset"), *post("first-account")],
    EVERYONE: [
        *get("healthz login password-forgotten invitation api:openapi-json api:openapi-view"),
        *get("api api:api-root"),
        *post("login password-forgotten invitation"),
        *(
            Ask("password-reset", m, instead={"token": "reset_key"})
            for m in ("GET", "POST", "DELETE")
        ),
    ],
    SIGNED_IN: [
        *get("project-list account bin api:projects"),
        Ask("logout", "POST"),
        Ask("project-list", "POST", form={"name": "New"}),
        Ask("account", "POST", form={"form": "token", "name": "New"}),
        Ask("api:projects", "POST", json={"name": "New"}),
    ],
    ADMINISTRATOR: [*get("status accounts"), *post("accounts")],
    MEMBERS: [
        *get("video-list video video-progress video-next video-frames video-marks mark-history"),
        *get("video-curves video-alarms scores scores-csv alarms-csv review labels"),
        *get("comments team assignments agreement run-list run run-video paper-tables counters"),
        *each_file("video-file", FILES),
        *each_file("run-download", RUN_FILES),
        *each_file("run-download", RUN_FILES, **EXTERNAL),
        *each_file("paper-tables-download", PAPER_FILES),
        *(Ask("label-export", query=f"format={name}") for name in ("csv", "json", "npy")),
        Ask("label-export", query="labeller=owner&video={video_id}"),
        Ask("labels", query="labeller=owner"),
        Ask("video-list", query="show=unreviewed"),
        Ask("video-why", query="frame=100"),
        Ask("run", instead=EXTERNAL),
        Ask("run-compare", query="run={run_id}&run={external_run}"),
        *get("api:project api:videos api:video api:marks api:labels api:counts api:alarms"),
        *get("api:scores api:runs api:run"),
    ],
    LABELLERS: [
        *get("video-counts label-imports run-new"),
        *post("upload-create video-details video-counts-import video-rate label-imports"),
        *post("alarm-decision comments run-new run-repeat run-stop paper-tables-start"),
        # The membership is the labeller's own, and anyone may leave.
        Ask("member-remove", "POST"),
        Ask("run-new", query="like={run_id}"),
        Ask("video-changes", "POST", json={"changes": []}),
        Ask("comment-delete", "POST", instead={"comment_id": "labellers_comment"}),
        *(
            Ask("video-actions", "POST", form={"action": action, "every_match": "on"})
            for action in ("tag", "untag", "cancel", "retry")
        ),
        Ask("api:uploads", "POST"),
        Ask("api:videos", "POST", form=FILE),
        Ask("api:labels", "POST", form=FILE),
        Ask("api:video", "PATCH", json={"name": "new.mp4"}),
        Ask("api:marks", "POST", json={"frame": 1}),
        Ask("api:review", "PUT", json={"finished": True}),
        Ask("api:counts", "PATCH", json={"frames": [0], "counts": [1]}),
        Ask("api:runs", "POST", json={"tune": "none"}),
        Ask("api:external-run", "POST", json={"detector": "Mine", "videos": []}),
    ],
    WHOSE_IT_IS: [
        *post("label-import token-revoke"),
        *(
            Ask(route, method)
            for method in ("GET", "HEAD", "PATCH", "DELETE")
            for route in ("upload", "api:upload")
        ),
    ],
    OWNER: [
        *get("project-settings video-mask settle run-links"),
        *post("project-settings video-mask settle method-adopt video-delete project-delete"),
        *post("team assignments member-role invitation-revoke comment-delete"),
        Ask("member-remove", "POST", instead={"member_id": "owners_membership"}),
        *post("run-adopt run-delete run-links link-revoke"),
        *(
            Ask("video-actions", "POST", form={"action": action, "every_match": "on"})
            for action in ("mask", "delete")
        ),
        Ask("binned-video", "POST", instead={"video_id": "binned_video"}),
        Ask("binned-project", "POST", instead={"project_id": "binned_project"}),
        Ask("api:mark", "PUT", json={"frame": 1}),
        *(Ask(route, "DELETE") for route in ("api:mark", "api:video", "api:run")),
    ],
    LIVE_LINKS: get("shared-run"),
    FOOTAGE_LINK: [Ask("shared-video"), *each_file("shared-file", FILES)],
}
RULES = [(ask, allowed) for allowed, asks in WHO_MAY.items() for ask in asks]
READS = [(ask, allowed) for ask, allowed in RULES if ask.method == "GET"]
