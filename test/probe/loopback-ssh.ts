import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { delimiter, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { freePort, listen } from '../support/ports';
import { Folder } from './harness';

export const SSHD = '/usr/sbin/sshd';

/** Passes connections on to `port`, until they are cut. */
async function relayTo(port: number) {
  const sockets: Socket[] = [];
  const relay = await listen((client) => {
    const upstream = connect(port, '127.0.0.1');
    for (const socket of [client, upstream]) sockets.push(socket.on('error', () => {}));
    client.pipe(upstream).pipe(client);
  });
  const cut = () => {
    relay.server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(cut);
  return { port: relay.port, cut };
}

/** A real sshd with keys of its own, and a laptop whose `ssh` knows it as gpu-box. ~/.ssh is never read. */
export async function loopbackServer() {
  const keys = new Folder();
  const at = (name: string) => `"${join(keys.path, name)}"`;
  for (const name of ['host', 'user']) {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(keys.path, name)]);
  }
  // sshd as root refuses to start without the folder that its service would make.
  if (process.platform === 'linux' && process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });

  const port = await freePort();
  const server = new Folder();
  const serverConfig = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('user.pub')}`,
    `SetEnv "HOME=${server.path}" "TMPDIR=${server.path}"`,
    'AuthenticationMethods publickey',
    'PermitUserRC no',
    'PidFile none',
    'StrictModes no',
    // Without PAM, sshd refuses an account that has no password, as in most containers.
    `UsePAM ${process.getuid?.() === 0 ? 'yes' : 'no'}`,
  ];
  const sshd = keys.run(SSHD, ['-D', '-e', '-f', keys.write('sshd_config', serverConfig.join('\n'))]);
  await vi.waitUntil(() => sshd.stderr().includes('listening') || sshd.child.exitCode !== null, 30_000);
  if (sshd.child.exitCode !== null) throw new Error(sshd.stderr());

  const relay = await relayTo(port);
  keys.write('known_hosts', `gpu-box ${readFileSync(join(keys.path, 'host.pub'), 'utf8')}`);
  const clientConfig = [
    'HostName 127.0.0.1',
    'HostKeyAlias gpu-box',
    `Port ${relay.port}`,
    `IdentityFile ${at('user')}`,
    `UserKnownHostsFile ${at('known_hosts')}`,
    'IdentitiesOnly yes',
    'IdentityAgent none',
    'BatchMode yes',
  ];
  keys.write('ssh_config', clientConfig.join('\n'));
  keys.write('bin/ssh', `#!/bin/sh\nPATH="\${PATH#*:}"\nexec ssh -F ${at('ssh_config')} "$@"\n`, 0o755);
  const laptop = new Folder({ PATH: join(keys.path, 'bin') + delimiter + process.env.PATH });
  return { laptop, server, cutConnection: relay.cut };
}
