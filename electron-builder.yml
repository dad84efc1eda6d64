appId: app.countersign.desktop
productName: Countersign
copyright: MIT licence
artifactName: countersign-${version}-${os}-${arch}.${ext}
icon: resources/icons/icon.png
directories:
  output: release
  buildResources: resources/icons
extraMetadata:
  main: dist/desktop/main.cjs
  desktopName: countersign.desktop

files:
  - dist
  - resources
  - '!**/*.pdb'
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/node-pty/{src,third_party,scripts,node_modules}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-*)'
  - '!node_modules/node-pty/prebuilds/!(${platform}-*)'
  - '!node_modules/onnxruntime-node/bin/*/!(${platform})/**'
  - '!node_modules/onnxruntime-node/bin/*/!(${platform})'
  - '!node_modules/onnxruntime-node/bin/*/*/!(${arch})'
# Only the shell lives in the archive. The office is a plain Node program whose files other programs read.
asarUnpack:
  - package.json
  - dist/{main,renderer}/**
  - resources/**
  - node_modules/**
# Both native modules are N-API and come prebuilt.
npmRebuild: false

electronFuses:
  # The office and its agents run on this same binary, as Node.
  runAsNode: true
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  # Setting a fuse breaks the signature that Apple silicon needs, even on a build that nobody signs.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.business
  target: { target: dmg, arch: [arm64, x64] }

win:
  target: nsis

linux:
  # No AppImage: Ubuntu 24.04's AppArmor stops its sandbox, and a .deb can bring a profile.
  target: deb
  # `countersign` is the command.
  executableName: countersign-desktop
  syncDesktopName: true
  category: Office
  maintainer: Countersign contributors

deb:
  depends:
    # Electron's
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libgbm1
    - libasound2
    - libsecret-1-0
    - xdg-utils
    # The sandbox's
    - bubblewrap
    - socat
    - ripgrep
