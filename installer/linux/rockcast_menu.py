"""Writes the desktop entry, which must name the folder that the bundle was unpacked in."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from resources import ROOT

_ENTRY = """[Desktop Entry]
Type=Application
Name=Rockcast
Comment=Predict TBM rates and rock properties
Exec="{program}" %f
Icon={icon}
Categories=Science;Engineering;
MimeType=application/x-rockcast;
StartupWMClass=Rockcast
"""
_FILE_TYPE = """<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rockcast">
    <comment>Rockcast project</comment>
    <glob pattern="*.rockcast"/>
  </mime-type>
</mime-info>
"""


def main() -> None:
    parser = argparse.ArgumentParser("add-to-menu", description="Adds Rockcast to your applications menu.")
    parser.add_argument("--remove", action="store_true", help="take it out again")
    remove = parser.parse_args().remove
    data = platformdirs.user_data_path()
    # The Desktop Entry Specification escapes an argument once for quoting, and again as a string.
    program = re.sub(r'["`$\\]', r"\\\g<0>", str(Path(sys.prefix).parent / "bin/rockcast"))
    program = program.replace("\\", "\\\\").replace("%", "%%")
    files = {
        data / "applications/rockcast.desktop": _ENTRY.format(
            program=program, icon=ROOT / "icons/rockcast.svg"
        ),
        data / "mime/packages/rockcast.xml": _FILE_TYPE,
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True) if remove else path.write_text(text, encoding="utf-8")
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):  # not every desktop has them
            subprocess.run([tool, data / folder], capture_output=True)
    print(f"Rockcast is {'no longer' if remove else 'now'} in your applications menu.")


main()
