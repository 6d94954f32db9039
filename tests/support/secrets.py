"""Streamlit's secrets for a test."""

import streamlit as st
from streamlit import config
from streamlit.runtime.secrets import Secrets


def auth_section(provider_port=9, home="http://127.0.0.1:{port}"):
    return f"""[auth]
redirect_uri = "{home}/oauth2callback"
cookie_secret = "{"hunter2" * 5}"
client_id = "howoften"
client_secret = "hunter2"
server_metadata_url = "http://127.0.0.1:{provider_port}/.well-known/openid-configuration"
"""


def write_secrets(folder, text):
    """For a dashboard that is started in this folder."""
    path = folder / ".streamlit" / "secrets.toml"
    path.parent.mkdir(exist_ok=True)
    if text is not None:
        path.write_text(text, "utf-8")
    return path


def use_secrets(monkeypatch, folder, text):
    """For this process, in place of the user's own."""
    option = config.get_config_options()["secrets.files"]
    monkeypatch.setattr(option, "_get_val_func", lambda: [str(write_secrets(folder, text))])
    monkeypatch.setattr(Secrets, "_maybe_install_file_watchers", lambda _: None)
    monkeypatch.setattr(Secrets, "_maybe_set_environment_variable", lambda *_: None)
    monkeypatch.setattr(st, "secrets", Secrets())
