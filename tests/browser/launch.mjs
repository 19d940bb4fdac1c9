// Starts a headless browser that speaks WebDriver BiDi on a port of the loopback interface. It has
// a profile of its own, and can look up no host's name.

import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {tmpdir} from 'node:os';
import {delimiter, join} from 'node:path';

// Node has a WebSocket of its own from version 22. Before that, Debian's node-ws stands in.
const DEBIAN_WS = '/usr/share/nodejs/ws';

// Firefox turns off its updates, its telemetry and most of its services when it is driven. These
// are the ones that begin earlier, or that it leaves on.
const FIREFOX_PREFERENCES = {
  'app.normandy.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.startup.page': 0,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.ipc.processPrelaunch.enabled': false,
  'general.smoothScroll': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'toolkit.telemetry.enabled': false,
};

const CHROMIUM_FLAGS = [
  '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
  '--disable-background-networking', '--disable-component-update', '--disable-breakpad',
  '--metrics-recording-only', '--host-resolver-rules=MAP * ~NOTFOUND', '--disable-dev-shm-usage',
  '--disable-smooth-scrolling', '--remote-debugging-pipe',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

// The first of the programs is the one to start, and prints its port.
const BROWSERS = {
  chromium: {
    programs: {CHROMEDRIVER: 'chromedriver', CHROMIUM: 'chromium'},
    portPattern: /started successfully on port (\d+)/,
    prepare: (profile, [, binary]) => ({
      flags: ['--port=0'],
      capabilities:
        {'goog:chromeOptions': {binary, args: [...CHROMIUM_FLAGS, `--user-data-dir=${profile}`]}},
    }),
  },
  firefox: {
    programs: {FIREFOX: 'firefox-esr'},
    portPattern: /BiDi listening on ws:.*:(\d+)\n/,
    prepare(profile) {
      writeFileSync(join(profile, 'user.js'), Object.entries(FIREFOX_PREFERENCES)
        .map(([name, value]) => `user_pref("${name}", ${value});\n`).join(''));
      // Only with system access can a test change the colour scheme.
      const flags = ['--headless', '--no-remote', '--remote-allow-system-access',
        '--remote-debugging-port', '0', '--profile', profile];
      return {flags, capabilities: {}};
    },
  },
};

export const BROWSER_NAMES = Object.keys(BROWSERS);

function findProgram([variable, name]) {
  return process.env[variable] || process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/** Why the browser cannot be driven here, or undefined. */
export function obstacleTo(name) {
  const missing = Object.entries(BROWSERS[name].programs).find((program) => !findProgram(program));
  if (missing) {
    return `there is no ${missing[1]} on the PATH, and no $${missing[0]}`;
  }
  return global.WebSocket || existsSync(DEBIAN_WS) ? undefined : 'there is no node-ws';
}

/**
 * Gives an open socket, the capabilities to ask for on it, a function for all that the program has
 * printed, and one that ends it and cleans up.
 */
export async function launch(name) {
  const {programs, portPattern, prepare} = BROWSERS[name];
  const paths = Object.entries(programs).map(findProgram);
  const profile = mkdtempSync(join(tmpdir(), `dtq-${name}-`));
  const {flags, capabilities} = prepare(profile, paths);
  const child = spawn(paths[0], flags, {
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {...process.env, HOME: profile, TMPDIR: profile, MOZ_CRASHREPORTER_DISABLE: '1'},
  });
  // Its pipes close only when its own children have ended too, and stopped writing to the profile.
  const exited = once(child, 'close');
  let log = '';
  const port = await new Promise((resolve, reject) => {
    [child.stdout, child.stderr].forEach((stream) => stream.on('data', (text) => {
      log += text;
      const found = portPattern.exec(log);
      if (found) {
        resolve(found[1]);
      }
    }));
    exited.then(() => reject(new Error(`${name} did not start:\n${log}`)), reject);
  });
  const Socket = global.WebSocket || createRequire(`${DEBIAN_WS}/`)(DEBIAN_WS);
  const socket = new Socket(`ws://127.0.0.1:${port}/session`);
  await once(socket, 'open');
  const end = async () => {
    child.kill();
    await exited;
    rmSync(profile, {recursive: true, force: true, maxRetries: 10});
  };
  return {socket, capabilities, log: () => log, end};
}
