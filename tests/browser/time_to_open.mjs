// Prints the seconds from asking Chromium for a page to having it drawn.

import assert from 'node:assert/strict';
import {resolve} from 'node:path';

import {Browser} from './browser.mjs';

Browser.start('chromium').then(async (browser) => {
  const start = Date.now();
  try {
    await browser.open(resolve(process.argv[2]));
    console.log((Date.now() - start) / 1000);
    assert.deepEqual(browser.problems, []);
  } finally {
    await browser.close();
  }
});
