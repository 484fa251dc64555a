/* Runs the bundle's Python in this process, so that the taskbar shows and pins Rockcast itself.
   Built twice: Rockcast.exe has no console, and bin\rockcast.exe is for a terminal.
   DEPTH is the number of names to take off this program's path to reach the bundle. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 32768

static int refuse(void) {
    const wchar_t *message = L"Rockcast cannot load its folder \"runtime\". "
                             L"Extract the whole zip file before you start it, or run the setup again.\n";
    DWORD written;
    if (!WriteConsoleW(GetStdHandle(STD_ERROR_HANDLE), message, wcslen(message), &written, NULL))
        MessageBoxW(NULL, message, L"Rockcast", MB_ICONERROR);
    return 1;
}

int wmain(int count, wchar_t **given) {
    static wchar_t path[LONGEST_PATH + 32];
    GetModuleFileNameW(NULL, path, LONGEST_PATH);
    for (int level = 0; level < DEPTH; level++) {
        wchar_t *last = wcsrchr(path, L'\\');
        if (!last) return refuse();
        *last = 0;
    }
    wcscat(path, L"\\runtime");
    AddDllDirectory(path); /* for Microsoft's C++ and OpenMP libraries */
    wcscat(path, L"\\python311.dll");
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!python) return refuse();

    /* -I keeps the user's own Python settings and packages out; -B leaves the bundle as it is. */
    wchar_t *fixed[] = {given[0], L"-I", L"-B", L"-m", L"rockcast_start"};
    int total = ARRAYSIZE(fixed) + count - 1;
    wchar_t **arguments = calloc(total + 1, sizeof *arguments);
    memcpy(arguments, fixed, sizeof fixed);
    memcpy(arguments + ARRAYSIZE(fixed), given + 1, (count - 1) * sizeof *given);
    return ((int (*)(int, wchar_t **))GetProcAddress(python, "Py_Main"))(total, arguments);
}
