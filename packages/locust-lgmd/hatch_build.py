"""Bundle the monorepo's shared code as ``<package>._shared``, so the package installs alone."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleShared(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":  # The symlink serves.
            return
        root = Path(self.root)
        inside = f"{self.metadata.name.replace('-', '_')}/_shared"
        from_sdist = (root / "PKG-INFO").exists()
        source = root / "src" / inside if from_sdist else root / "../../shared/src/reflexes_shared"
        target = inside if self.target_name == "wheel" else f"src/{inside}"
        build_data["force_include"][str(source.resolve())] = target
