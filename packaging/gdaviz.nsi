; The Windows installer. windows.py gathers FILES and runs this. All of it is for the present user alone.
Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "gdaviz"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\gdaviz"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\gdaviz"
!define PROGRAM "$INSTDIR\runtime\pythonw.exe"
!define ARGUMENTS "-m gdaviz.cli.windowed"
!define ICON "$INSTDIR\runtime\gdaviz.ico"
; Windows has this folder on each user's PATH, so no setting need be changed.
!define COMMANDS "$LOCALAPPDATA\Microsoft\WindowsApps"
!define MUI_ICON "${FILES}/runtime/gdaviz.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs gdaviz ${VERSION} for you alone. It needs no administrator and no Python."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${ARGUMENTS}"
!include MUI2.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "gdaviz is open. Close it, then choose Retry." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only gdaviz's own two folders are ever removed, and never while it runs.
!macro RemoveProgram
  ${If} ${FileExists} "$INSTDIR\runtime\gdaviz.ico"
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\runtime\python.exe"
    RMDir /r "$INSTDIR\runtime"
    RMDir /r "$INSTDIR\licences"
  ${EndIf}
!macroend

; Gives a shortcut the AppUserModelID that the process sets, so that pinning to the taskbar joins the two.
!macro NameShortcut FILE
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IShellLink} r0 ""
  ${If} $0 P<> 0
    ${IUnknown::QueryInterface} $0 '("${IID_IPersistFile}",.r1)'
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}",.r2)'
    ${If} $1 P<> 0
    ${AndIf} $2 P<> 0
      ${IPersistFile::Load} $1 '("${FILE}",2)'
      System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r3'
      System::Call '*(&w16 "gdaviz")p.r4'
      System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},,p r4)p.r5'
      ${IPropertyStore::SetValue} $2 '($3,$5)'
      ${IPropertyStore::Commit} $2 ""
      ${IPersistFile::Save} $1 '("${FILE}",1)'
      ${IUnknown::Release} $2 ""
      ${IUnknown::Release} $1 ""
    ${EndIf}
    ${IUnknown::Release} $0 ""
  ${EndIf}
!macroend

!macro Associate SUFFIX KIND TITLE
  WriteRegStr HKCU "Software\Classes\${SUFFIX}" "" "${KIND}"
  WriteRegStr HKCU "Software\Classes\${KIND}" "" "${TITLE}"
  WriteRegStr HKCU "Software\Classes\${KIND}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open" "FriendlyAppName" "gdaviz"
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open\command" "" '"${PROGRAM}" ${ARGUMENTS} "%1"'
!macroend

!macro Dissociate SUFFIX KIND
  DeleteRegKey HKCU "Software\Classes\${SUFFIX}"
  DeleteRegKey HKCU "Software\Classes\${KIND}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  FileOpen $0 "$INSTDIR\gdaviz.cmd" w
  FileWrite $0 '@"%~dp0runtime\python.exe" -m gdaviz %*$\r$\n'
  FileClose $0
  ${If} $INSTDIR == "$LOCALAPPDATA\Programs\gdaviz"
    CreateDirectory "${COMMANDS}"
    FileOpen $0 "${COMMANDS}\gdaviz.cmd" w
    FileWrite $0 '@"%~dp0..\..\Programs\gdaviz\runtime\python.exe" -m gdaviz %*$\r$\n'
    FileClose $0
  ${EndIf}
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; where the shortcut starts, so that no work is saved among the program's files
  CreateShortcut "$SMPROGRAMS\gdaviz.lnk" "${PROGRAM}" "${ARGUMENTS}" "${ICON}"
  !insertmacro NameShortcut "$SMPROGRAMS\gdaviz.lnk"
  !insertmacro Associate ".gdaviz" "gdaviz.scene" "gdaviz scene"
  !insertmacro Associate ".gdalesson" "gdaviz.lesson" "gdaviz lesson"
  !insertmacro TellExplorer

  WriteRegStr HKCU "${ENTRY}" "DisplayName" "gdaviz"
  WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "${ICON}"
  WriteRegStr HKCU "${ENTRY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${ENTRY}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\gdaviz.cmd"
  Delete "${COMMANDS}\gdaviz.cmd"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\gdaviz.lnk"
  !insertmacro Dissociate ".gdaviz" "gdaviz.scene"
  !insertmacro Dissociate ".gdalesson" "gdaviz.lesson"
  !insertmacro TellExplorer
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
