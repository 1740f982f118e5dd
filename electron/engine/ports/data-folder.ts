/** The files beside the store: backups, exports and logs. */
export interface DataFolder {
  readonly storeFile: string;
}
