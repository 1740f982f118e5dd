import type { Client } from '#shared/api/index.ts';
import { type Failure, fromFailure } from '#shared/errors.ts';
import type { Platform } from '#shared/platform.ts';
import { asClient, ROUTES } from '#shared/protocol.ts';
import { openLink, outOfReach } from './link.ts';

const TOKEN_KEY = 'reverie.token';

export function connectBrowser(): { client: Client; platform: Platform } {
  keepToken();
  const inSample = (): Promise<boolean> => request<boolean>('GET', ROUTES.sample);

  let showsSample: boolean | undefined;
  const link = openLink(async () => {
    const sample = await inSample();
    showsSample ??= sample;
    // The server has changed stores, and nothing that this page holds may be written to the other one.
    if (sample !== showsSample) return startAfresh();
    return new URL(`ws://${location.host}${ROUTES.socket}?token=${token()}`);
  });

  const platform: Platform = {
    kind: 'browser',
    pathOf: (file, onProgress) =>
      request<string>('POST', `${ROUTES.upload}?name=${encodeURIComponent(file.name)}`, file, onProgress),
    choosePath: null,
    reveal: null,
    inSample,
    async setSample(on) {
      await request(on ? 'PUT' : 'DELETE', ROUTES.sample);
      link.close();
      void startAfresh();
    },
    onCommand: () => () => undefined,
    onConnection: link.onConnection,
  };
  return { client: asClient(link), platform };
}

/** Moves the token out of the address bar, where a screenshot or a copied link would give it away. */
function keepToken(): void {
  const address = new URL(location.href);
  const given = address.searchParams.get('token');
  if (given === null) return;
  localStorage.setItem(TOKEN_KEY, given);
  address.searchParams.delete('token');
  history.replaceState(history.state, '', address);
}

function token(): string {
  return localStorage.getItem(TOKEN_KEY) ?? '';
}

function startAfresh(): Promise<never> {
  location.assign('/');
  return new Promise(() => undefined);
}

/** By XMLHttpRequest, since `fetch` cannot tell how far an upload has come. */
function request<Value>(
  method: string,
  path: string,
  body?: File,
  onProgress?: (share: number) => void,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(method, path);
    xhr.responseType = 'json';
    xhr.setRequestHeader('Authorization', `Bearer ${token()}`);
    xhr.upload.onprogress = ({ loaded, total }) => onProgress?.(total === 0 ? 1 : loaded / total);
    xhr.onerror = () => reject(outOfReach());
    xhr.onload = () => {
      if (xhr.status === 200) resolve(xhr.response as Value);
      else reject(xhr.response === null ? outOfReach() : fromFailure(xhr.response as Failure));
    };
    xhr.send(body);
  });
}
