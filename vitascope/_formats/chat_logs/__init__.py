"""Importers of chat logs: files of messages, as model APIs and agent frameworks save them."""
