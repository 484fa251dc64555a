"""rockcast_path add|remove: edits the user's PATH. NSIS would cut one of over 1,024 characters short."""

import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import winreg

    folder = str(Path(sys.prefix).parent / "bin")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        value, kind = "", winreg.REG_EXPAND_SZ
        with suppress(FileNotFoundError):
            value, kind = winreg.QueryValueEx(key, "Path")
        entries = [entry for entry in value.split(";") if value and entry.casefold() != folder.casefold()]
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries + [folder] * (sys.argv[1] == "add")))
