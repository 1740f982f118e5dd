/** What the shell asks the window to do: from the menu, the tray, the global shortcut or a notification. */
export type ShellCommand =
  { type: 'navigate'; path: string } | { type: 'compose' } | { type: 'import' } | { type: 'palette' };

export type PathKind = 'folder' | 'file' | 'new-file';

/** What differs between the desktop window and a browser tab, beside the transport. */
export interface Platform {
  kind: 'desktop' | 'browser';
  /** A path at which the engine can read a dropped or chosen file. A browser uploads the file first. */
  pathOf(file: File, onProgress?: (share: number) => void): Promise<string>;
  /** The system's own dialog; null if it was dismissed. A browser has none, so the page asks for a path in words. */
  choosePath: ((kind: PathKind, suggestedName?: string) => Promise<string | null>) | null;
  /** Shows a file in the system's file manager. A browser cannot. */
  reveal: ((path: string) => Promise<void>) | null;
  /** Whether the window is showing the sample, which has a store of its own. */
  inSample(): Promise<boolean>;
  /** Enters or leaves the sample, and reloads the window. */
  setSample(on: boolean): Promise<void>;
  onCommand(listener: (command: ShellCommand) => void): () => void;
  /** Tells when the engine goes out of reach, and when it is back. */
  onConnection(listener: (connected: boolean) => void): () => void;
}
