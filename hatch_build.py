"""Build hook: compiles the translations and ships the two folders beside the package."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackageHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compiler = Path(self.root, "quizapp", "text", "catalogues.py")
        runpy.run_path(str(compiler), run_name="__main__")
        # An editable install reads both folders from the checkout.
        if self.target_name == "wheel" and version != "editable":
            for folder in ("templates", "migrations"):
                build_data["force_include"][folder] = f"quizapp/{folder}"
