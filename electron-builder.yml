appId: app.reverie.desktop
productName: Reverie
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
icon: resources/icons/icon.png
directories:
  output: release
publish: null

# Each native package ships binaries for Node-API, which serve Electron as they are.
# npm installs those of the machine that it runs on, so each installer is built on its own system and processor.
npmRebuild: false

files:
  - dist/node
  - dist/renderer
  - resources
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!node_modules/node-llama-cpp/{llama/gitRelease.bundle,templates}'
  - '!node_modules/@imagemagick/magick-wasm/dist/x64'
  # Linux on x64 gets the Arm builds too.
  - '!node_modules/@node-llama-cpp/!(*-${arch}|*-${arch}-*)/**'

# The system's loader cannot open a file inside app.asar.
asarUnpack:
  - node_modules/better-sqlite3/prebuilds/**
  - node_modules/sqlite-vec-*/**
  - node_modules/@node-llama-cpp/**
  - node_modules/node-llama-cpp/bins/**

electronFuses:
  # The model process, node-llama-cpp's probe of the GPU and the reverie command all run this binary as Node.
  runAsNode: true
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Flipping a fuse breaks the signature without which Apple silicon starts nothing.
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.productivity
  # minimumSystemVersion depends on the processor, so `npm run dist` sets it.

win:
  target: nsis
nsis:
  oneClick: false
  perMachine: false
  deleteAppDataOnUninstall: false

linux:
  target: [AppImage, deb]
  # The name reverie is kept for the command line.
  executableName: reverie-desktop
  # Wayland gives the icon and the global shortcut only to an app whose menu entry is named as its desktopName.
  syncDesktopName: true
  category: Utility
  maintainer: Reverie
  synopsis: An assistant with a memory that you can see, trace and correct
appImage:
  # The default is --no-sandbox. The AppImage's launcher still adds that where the system denies the sandbox.
  executableArgs: []
