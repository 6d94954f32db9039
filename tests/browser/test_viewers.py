"""A client in Chromium, from the invitation to its end, with an identity provider on loopback."""

from playwright.sync_api import expect

from howoften.data.store.database import open_database
from howoften.data.store.viewers import invite, remove_viewer
from tests.support.browsing import click_row, fill, go_to, main_text, press, settle, visit
from tests.support.identity import identity_provider
from tests.support.secrets import auth_section, write_secrets
from tests.support.viewing import ACCESS, TEAM, VIEWER, secrets_in, two_clients


def signed_in(browser, provider, url, email):
    page = browser.new_context(viewport={"width": 1366, "height": 900}).new_page()
    page.set_default_timeout(60_000)
    provider.next_user = email
    visit(page, url).get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return settle(page)


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    return started.value


def test_a_viewer_gets_their_own_results_until_they_are_removed(serve, browser, tmp_path):
    db = open_database()
    own, other = two_clients(db)
    remove_viewer(db, own.id, VIEWER)
    with identity_provider() as provider:
        write_secrets(tmp_path, auth_section(provider.server_port) + ACCESS)
        url = serve()
        team = signed_in(browser, provider, url, TEAM)
        visit(team, f"{url}/settings?project_id={own.id}")
        press(fill(team, "E-mail addresses", VIEWER.upper()), "Invite")
        expect(team.get_by_role("button", name="Remove")).to_have_count(2)
        page = signed_in(browser, provider, url, VIEWER)

    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    for path in f"?project_id={other.id}", f"report?project_id={other.id}":
        assert "which is not here" in main_text(visit(page, f"{url}/{path}"))
    for path in "settings", "collect", "clients":
        expect(visit(page, f"{url}/{path}").get_by_text("Norvik is named in")).to_be_visible()
    menu = page.get_by_test_id("stSidebarNav").inner_text()
    assert "Report" in menu
    assert not any(title in menu for title in ("Settings", "Tracking", "Clients"))

    workbook = download(visit(page, f"{url}/report"), "Excel")
    assert secrets_in(workbook.path().read_bytes()) == set()
    stranger = browser.new_context()
    fetched = [each.request.get(workbook.url).status for each in (page, team, stranger)]
    assert fetched == [200, 200, 404]
    teams_file = download(visit(team, f"{url}/report?project_id={other.id}"), "Web page")
    assert [each.request.get(teams_file.url).status for each in (team, page)] == [200, 404]

    remove_viewer(db, own.id, VIEWER)
    assert page.request.get(workbook.url).status == 404
    invite(db, own.id, [VIEWER])
    assert b"Best tool" in download(go_to(page, "Prompts"), "Download CSV").path().read_bytes()
    dialog = click_row(page).get_by_role("dialog")
    expect(dialog.get_by_text("Names Norvik").first).to_be_visible()
    remove_viewer(db, own.id, VIEWER)
    dialog.get_by_text("Not named").click()
    expect(page.get_by_text("You do not have access")).to_be_visible()
    expect(page.get_by_text("Norvik")).to_have_count(0)
    assert received
    assert secrets_in(*received) == set()
