// Drives Chromium or Firefox through WebDriver BiDi. Clicks and keys are real input, not events
// that a script has made up.

import {pathToFileURL} from 'node:url';

import {launch} from './launch.mjs';

// WebDriver's characters for the keys that have none.
const KEYS = {
  Backspace: '\ue003', Tab: '\ue004', Enter: '\ue006', Shift: '\ue008', Control: '\ue009',
  Alt: '\ue00a', Escape: '\ue00c', PageUp: '\ue00e', PageDown: '\ue00f', End: '\ue010',
  Home: '\ue011', ArrowLeft: '\ue012', ArrowUp: '\ue013', ArrowRight: '\ue014', ArrowDown: '\ue015',
};
const MODIFIERS = {shift: KEYS.Shift, control: KEYS.Control, alt: KEYS.Alt};
const CLICK = [{type: 'pointerDown', button: 0}, {type: 'pointerUp', button: 0}];

function pixelAt({x, y}) {
  return {x: Math.round(x), y: Math.round(y)};
}

function moveTo(place) {
  return {type: 'pointerMove', ...pixelAt(place)};
}

function keyStroke(value) {
  return [{type: 'keyDown', value}, {type: 'keyUp', value}];
}

/** What the page's own policy blocks is no request, and would otherwise go unseen. */
function reportViolations() {
  addEventListener('securitypolicyviolation', ({blockedURI}) => reportError(blockedURI));
}

export class Browser {
  constructor(name, program) {
    this.name = name;
    this.program = program;
    this.lastId = 0;
    this.awaited = new Map();
    // What the open page threw or logged, and the addresses that it asked for.
    this.problems = [];
    this.requests = [];
    program.socket.addEventListener('message', ({data}) => this.receive(JSON.parse(data)));
    program.socket.addEventListener('close', () => this.awaited.forEach(({reject}) =>
      reject(new Error(`${name} has ended:\n${program.log()}`))));
  }

  /** The name is `chromium` or `firefox`. */
  static async start(name) {
    const browser = new Browser(name, await launch(name));
    try {
      await browser.openTab();
    } catch (error) {
      await browser.close();
      throw error;
    }
    return browser;
  }

  async openTab() {
    await this.send('session.new', {capabilities: {alwaysMatch: this.program.capabilities}});
    this.context = (await this.send('browsingContext.create', {type: 'tab'})).context;
    const contexts = [this.context];
    await this.send('session.subscribe',
      {events: ['log.entryAdded', 'network.beforeRequestSent'], contexts});
    await this.send('script.addPreloadScript',
      {functionDeclaration: String(reportViolations), contexts});
    await this.reset();
  }

  /** Gives it the size and the colours that it starts with, and forgets what pages have done. */
  async reset() {
    this.problems = [];
    this.requests = [];
    await this.resize(1440, 900);
    await this.setColourScheme('light');
  }

  receive({id, method, params, result, error, message}) {
    if (method === 'log.entryAdded' && params.level === 'error') {
      const frames = params.stackTrace ? params.stackTrace.callFrames : [];
      const places = frames.map((frame) => `${frame.functionName}:${frame.lineNumber + 1}`);
      this.problems.push([params.text, ...places].join(' '));
    } else if (method === 'network.beforeRequestSent') {
      this.requests.push(params.request.url);
    } else if (this.awaited.has(id)) {
      const {resolve, reject} = this.awaited.get(id);
      this.awaited.delete(id);
      error ? reject(new Error(`${error}: ${message}`)) : resolve(result);
    }
  }

  send(method, params = {}) {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const {socket, log} = this.program;
      if (socket.readyState !== socket.OPEN) {
        throw new Error(`${this.name} has ended:\n${log()}`);
      }
      this.awaited.set(id, {resolve, reject});
      socket.send(JSON.stringify({id, method, params}));
    });
  }

  sendToTab(method, params = {}) {
    return this.send(method, {context: this.context, ...params});
  }

  async evaluate(context, expression) {
    const {result, exceptionDetails} =
      await this.send('script.evaluate', {expression, target: {context}, awaitPromise: true});
    if (exceptionDetails) {
      throw new Error(exceptionDetails.text);
    }
    return result.value;
  }

  /** Calls the function in the page. Values go both ways as JSON. */
  async run(code, ...values) {
    const call = `(${code})(...${JSON.stringify(values)})`;
    const json = await this.evaluate(this.context, `Promise.resolve(${call}).then(JSON.stringify)`);
    return json && JSON.parse(json);
  }

  /** Waits for what has been asked for to be drawn, and for what that asks for in turn. */
  settle() {
    return this.run(async () => {
      for (let frame = 0; frame < 4; ++frame) {
        await new Promise(requestAnimationFrame);
      }
    });
  }

  async waitUntilReady() {
    await this.run(async () => {
      while (document.body && !document.querySelector('body[data-ready]')) {
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    });
    await this.settle();
  }

  /** Always loads it anew. The fragment may have its `#`. */
  async open(path, fragment = '') {
    const address = Object.assign(pathToFileURL(path), {hash: fragment});
    await this.sendToTab('browsingContext.navigate', {url: 'about:blank', wait: 'complete'});
    await this.sendToTab('browsingContext.navigate', {url: address.href, wait: 'complete'});
    await this.waitUntilReady();
  }

  async reload() {
    await this.sendToTab('browsingContext.reload', {wait: 'complete'});
    await this.waitUntilReady();
  }

  /** To the same page's earlier fragment. */
  async back() {
    await this.run(() => new Promise((resolve) => {
      addEventListener('hashchange', () => resolve(), {once: true});
      history.back();
    }));
    await this.settle();
  }

  /** Waits until the URL's fragment matches, since a page writes it after a pause, and gives it. */
  fragmentMatching(pattern) {
    return this.run(async (source) => {
      for (let tries = 0; !new RegExp(source).test(location.hash); ++tries) {
        if (tries === 1000) {
          throw new Error(`${location.hash} does not match ${source}`);
        }
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      return location.hash;
    }, pattern.source);
  }

  async resize(width, height) {
    await this.sendToTab('browsingContext.setViewport', {viewport: {width, height}});
    await this.settle();
  }

  /** `light` or `dark`. BiDi has no command for this that both browsers know. */
  async setColourScheme(scheme) {
    if (this.name === 'chromium') {
      const {session} = await this.sendToTab('goog:cdp.getSession');
      const params = {features: [{name: 'prefers-color-scheme', value: scheme}]};
      await this.send('goog:cdp.sendCommand',
        {method: 'Emulation.setEmulatedMedia', params, session});
    } else {
      const {contexts} = await this.send('browsingContext.getTree', {'moz:scope': 'chrome'});
      await this.evaluate(contexts[0].context, 'Services.prefs.setIntPref(' +
        `"layout.css.prefers-color-scheme.content-override", ${scheme === 'dark' ? 0 : 1})`);
    }
    await this.run(async (wanted) => {
      while (!matchMedia(`(prefers-color-scheme: ${wanted})`).matches) {
        await new Promise(requestAnimationFrame);
      }
    }, scheme);
    await this.settle();
  }

  /** Does the actions of one device, while keys such as `{shift: true}` are held. */
  async perform(type, actions, modifiers = {}) {
    const act = (device, list) => list.length > 0 && this.sendToTab('input.performActions',
      {actions: [{type: device, id: device, actions: list}]});
    const held = Object.keys(modifiers).filter((name) => modifiers[name]);
    await act('key', held.map((name) => ({type: 'keyDown', value: MODIFIERS[name]})));
    await act(type, actions);
    await act('key', held.map((name) => ({type: 'keyUp', value: MODIFIERS[name]})));
    await this.settle();
  }

  hover(place) {
    return this.perform('pointer', [moveTo(place)]);
  }

  click(place, modifiers) {
    return this.perform('pointer', [moveTo(place), ...CLICK], modifiers);
  }

  doubleClick(place) {
    return this.perform('pointer', [moveTo(place), ...CLICK, ...CLICK]);
  }

  drag(from, to, modifiers) {
    const halfway = {x: (from.x + to.x) / 2, y: (from.y + to.y) / 2};
    return this.perform('pointer',
      [moveTo(from), CLICK[0], moveTo(halfway), moveTo(to), CLICK[1]], modifiers);
  }

  turnWheel(place, deltaY, modifiers) {
    const scroll = {type: 'scroll', ...pixelAt(place), deltaX: 0, deltaY};
    return this.perform('wheel', [scroll], modifiers);
  }

  type(text) {
    return this.perform('key', [...text].flatMap(keyStroke));
  }

  /** A character, or a key's name such as `Tab` or `ArrowLeft`. */
  press(key, modifiers) {
    return this.perform('key', keyStroke(KEYS[key] || key), modifiers);
  }

  /** Clicks the first match whose text begins so. */
  async clickOn(selector, text = '') {
    await this.click(await this.run((query, start) => {
      const found = [...document.querySelectorAll(query)]
        .find(({textContent}) => textContent.startsWith(start));
      found.scrollIntoView({block: 'center'});
      const {left, top, width, height} = found.getBoundingClientRect();
      return {x: left + width / 2, y: top + height / 2};
    }, selector, text));
  }

  /** Where a chart has these values on its axes. */
  placeIn(selector, x, y) {
    return this.run((query, across, down) => {
      const canvas = document.querySelector(query);
      canvas.scrollIntoView({block: 'nearest'});
      const {left, top} = canvas.getBoundingClientRect();
      const {x: xAxis, y: yAxis} = Chart.getChart(canvas).scales;
      return {x: left + xAxis.getPixelForValue(across), y: top + yAxis.getPixelForValue(down)};
    }, selector, x, y);
  }

  /** As a PNG file. */
  async screenshot() {
    return Buffer.from((await this.sendToTab('browsingContext.captureScreenshot')).data, 'base64');
  }

  async close() {
    await this.send('browser.close').catch(() => {}); // it may be gone before it answers
    this.program.socket.close();
    await this.program.end();
  }
}
