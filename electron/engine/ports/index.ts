import type { AttachmentReader } from './attachment-reader.ts';
import type { ReceiptTray, Repositories } from './client-files.ts';
import type { DataFolder } from './data-folder.ts';
import type { ImportFiles } from './import-files.ts';
import type { Clock, HostProcess, Log, Models, Random, SettingsFile } from './machine.ts';
import type { Maintenance } from './maintenance.ts';
import type { Sandbox } from './sandbox.ts';
import type { ToolServers } from './tool-servers.ts';
import type { Workspace } from './workspace.ts';

/** All that the engine knows of the world, beside its store. */
export interface Ports {
  clock: Clock;
  random: Random;
  settings: SettingsFile;
  models: Models;
  process: HostProcess;
  log: Log;
  workspace: Workspace;
  sandbox: Sandbox;
  toolServers: ToolServers;
  importFiles: ImportFiles;
  readAttachment: AttachmentReader;
  dataFolder: DataFolder;
  repositories: Repositories;
  receipts: ReceiptTray;
  /** A command that does one thing has nobody to keep waiting, so without this, long work runs on the engine's thread. */
  maintenance?: Maintenance;
}
