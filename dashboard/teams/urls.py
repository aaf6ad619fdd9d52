from django.urls import path

from dashboard.teams import agreement, assignment_views, comments, people_views, settling_views

TEAM = "projects/<int:project_id>/team/"
COMMENTS = "videos/<int:video_id>/comments/"

urlpatterns = [
    path(TEAM, people_views.team, name="team"),
    path(f"{TEAM}assignments/", assignment_views.assignment_page, name="assignments"),
    path(f"{TEAM}agreement/", agreement.agreement, name="agreement"),
    path("members/<int:member_id>/role/", people_views.change_role, name="member-role"),
    path("members/<int:member_id>/remove/", people_views.remove, name="member-remove"),
    path("invitations/<int:invitation_id>/revoke/", people_views.revoke, name="invitation-revoke"),
    path("join/<slug:key>/", people_views.join, name="invitation"),
    path("videos/<int:video_id>/settle/", settling_views.settle, name="settle"),
    path(COMMENTS, comments.comments, name="comments"),
    path(f"{COMMENTS}<int:comment_id>/delete/", comments.delete, name="comment-delete"),
]
