// Prints the seconds from asking Chromium for a page to having it drawn, and then the frames a
// second at which the timeline pans with two thirds of the trace in sight.

import assert from 'node:assert/strict';
import {resolve} from 'node:path';

import {Browser} from './browser.mjs';

async function pan(frames) {
  const start = performance.now();
  for (let frame = 0; frame < frames; ++frame) {
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key: frame % 2 ? 'a' : 'd'}));
    await new Promise(requestAnimationFrame);
  }
  return frames * 1000 / (performance.now() - start);
}

Browser.start('chromium').then(async (browser) => {
  const start = Date.now();
  try {
    await browser.open(resolve(process.argv[2]));
    const seconds = (Date.now() - start) / 1000;
    await browser.type('w');
    console.log(`${seconds}\t${await browser.run(pan, 120)}`);
    assert.deepEqual(browser.problems, []);
  } finally {
    await browser.close();
  }
});
