from tests.team.crowd import crowd


def test_a_room_of_users_each_get_their_own_results(server):
    visits = crowd(server.address, users=10, jobs_each=3)
    assert [status for visit in visits for status in visit.jobs] == ["done"] * 30
    assert max(status for visit in visits for status in visit.client.statuses) < 400
    assert [(len(visit.runs), visit.wrong_results()) for visit in visits] == [(2, 0)] * 10
