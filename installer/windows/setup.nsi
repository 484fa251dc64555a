; Needs VERSION, BUNDLE, WORK (which holds rockcast.ico and removals.nsh), KILOBYTES and OUT.
Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WinVer.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Rockcast"
!define UNINSTALLER "Uninstall Rockcast.exe"
!define MUI_ICON "${WORK}/rockcast.ico"
!define MUI_UNICON "${WORK}/rockcast.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\Rockcast.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Rockcast will be removed. Your projects and data files stay where they are."

Name "Rockcast ${VERSION}"
BrandingText " "
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Rockcast"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Rockcast
VIAddVersionKey FileDescription "Rockcast setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See the folder licences"

!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse message
    MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
    SetErrorLevel 2
    Abort
!macroend

; Windows lets nobody write to a library that a program has loaded.
!macro RequireClosed folder
    ${DoWhile} ${FileExists} "${folder}\runtime\python311.dll"
        ClearErrors
        FileOpen $9 "${folder}\runtime\python311.dll" a
        ${IfNot} ${Errors}
            FileClose $9
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Rockcast is open. Save your work and close it." /SD IDCANCEL IDRETRY`
            SetErrorLevel 2
            Abort
        ${EndIf}
    ${Loop}
!macroend

; Only the earlier version's uninstaller knows which files are its own.
!macro RemoveEarlier folder
    !insertmacro RequireClosed "${folder}"
    ${If} ${FileExists} "${folder}\${UNINSTALLER}"
        DetailPrint "Removing the earlier version"
        ExecWait '"${folder}\${UNINSTALLER}" /S _?=${folder}'
        Delete "${folder}\${UNINSTALLER}"
        RMDir "${folder}"
    ${EndIf}
!macroend

!macro EditPath action
    ExecWait '"$INSTDIR\runtime\pythonw.exe" -I -B -m rockcast_path ${action}'
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro RefreshFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        !insertmacro Refuse "Rockcast needs Windows 10 or later."
    ${EndIf}
FunctionEnd

Section
    CreateDirectory "$INSTDIR"
    ClearErrors
    GetTempFileName $0 "$INSTDIR"
    ${If} ${Errors}
        !insertmacro Refuse "You may not write to $INSTDIR. Run the setup again and choose another folder."
    ${EndIf}
    Delete $0

    ReadRegStr $1 HKCU "${ENTRY}" InstallLocation
    ${If} $1 != ""
        !insertmacro RemoveEarlier $1
    ${EndIf}
    !insertmacro RemoveEarlier $INSTDIR

    SetOutPath "$INSTDIR"
    ; First, so that an interrupted setup can be removed too.
    WriteUninstaller "$INSTDIR\${UNINSTALLER}"
    File /r "${BUNDLE}/*"
    ; The shortcut starts here, so that a file dialog does not offer the program's own folder.
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\Rockcast.lnk" "$INSTDIR\Rockcast.exe"

    WriteRegStr HKCU "Software\Classes\.rockcast" "" Rockcast.Project
    WriteRegStr HKCU "Software\Classes\Rockcast.Project" "" "Rockcast project"
    WriteRegStr HKCU "Software\Classes\Rockcast.Project\DefaultIcon" "" "$INSTDIR\Rockcast.exe,0"
    WriteRegStr HKCU "Software\Classes\Rockcast.Project\shell\open\command" "" '"$INSTDIR\Rockcast.exe" "%1"'
    WriteRegStr HKCU "${ENTRY}" DisplayName Rockcast
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\Rockcast.exe"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
    !insertmacro EditPath add
    !insertmacro RefreshFileTypes
SectionEnd

Section Uninstall
    !insertmacro RequireClosed $INSTDIR
    !insertmacro EditPath remove
    ; Each installed file by name, then each folder if it is empty: whatever the user put there stays.
    !include "${WORK}/removals.nsh"
    Delete "$INSTDIR\${UNINSTALLER}"
    RMDir "$INSTDIR"
    RMDir /r "$LOCALAPPDATA\Rockcast\Cache\kernels"
    Delete "$SMPROGRAMS\Rockcast.lnk"
    DeleteRegKey HKCU "Software\Classes\.rockcast"
    DeleteRegKey HKCU "Software\Classes\Rockcast.Project"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro RefreshFileTypes
SectionEnd
