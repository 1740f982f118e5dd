import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { TLSSocket } from 'node:tls';

/** A name that no resolver knows, so it can be reached only through the proxy. */
const HOST = 'api.company.test';

export interface CompanyNetwork {
  /** The server, as it is named from inside the company. */
  url: string;
  /** Its host and port. It wants the user `ana` and the password `s3cret`. */
  proxy: string;
  authorityFile: string;
  /** What the proxy has been asked to connect to. */
  tunnels: string[];
  close: () => void;
}

/** A loopback proxy that opens TLS with a private authority's certificate, and passes all of it to one loopback server. */
export async function startCompanyNetwork(serverUrl: string): Promise<CompanyNetwork> {
  const folder = mkdtempSync(join(homedir(), 'authority-'));
  function issue(name: string, ...more: string[]): void {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
    execFileSync('openssl', [...request.split(' '), ...more], { cwd: folder, stdio: 'pipe' });
  }
  issue('authority');
  issue('server', '-CA', 'authority.pem', '-CAkey', 'authority.key', '-addext', `subjectAltName=DNS:${HOST}`);
  const identity = { key: readFileSync(join(folder, 'server.key')), cert: readFileSync(join(folder, 'server.pem')) };

  const tunnels: string[] = [];
  const proxy = createServer().on('connect', ({ url = '', headers }, socket: Socket) => {
    tunnels.push(url);
    if (headers['proxy-authorization'] !== `Basic ${btoa('ana:s3cret')}`) {
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
      return;
    }
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const client = new TLSSocket(socket, { isServer: true, ...identity });
    // A client that distrusts the certificate hangs up, which is what some tests are after.
    pipeline(client, connect(Number(new URL(serverUrl).port), '127.0.0.1'), client, () => socket.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `https://${HOST}`,
    proxy: `127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    authorityFile: join(folder, 'authority.pem'),
    tunnels,
    close: () => void proxy.close(),
  };
}
