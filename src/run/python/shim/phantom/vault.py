"""`phantom.vault`, the older way to the vault."""

from typing import Any

from phantom import rules

vault_add = rules.vault_add
vault_info = rules.vault_info
vault_delete = rules.vault_delete


class Vault:
    @staticmethod
    def get_vault_tmp_dir() -> str:
        return "/opt/phantom/vault/tmp"

    @staticmethod
    def get_file_info(vault_id: object = None, file_name: object = None, container_id: object = None) -> Any:
        return vault_info(vault_id, file_name, container_id)[2]

    @staticmethod
    def get_file_path(vault_id: object) -> str | None:
        return next((file["path"] for file in Vault.get_file_info(vault_id)), None)

    @staticmethod
    def add_attachment(path: object, container_id: object, file_name: object = None, metadata: object = None) -> Any:
        succeeded, message, vault_id = vault_add(container_id, path, file_name, metadata)
        return {"succeeded": succeeded, "message": message, "vault_id": vault_id, "hash": vault_id}
