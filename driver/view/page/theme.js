// Light enough to carry dark text, and dark enough to show as a dot on white.
const PALETTE = [
  '#5b9bf0', '#f2994a', '#4fc08d', '#ec6f7d', '#a68af0', '#e2bd3c',
  '#45bfd6', '#e887cb', '#9bbf4f', '#c79a78', '#8093e0', '#8fa9b8',
];

export const FONT = 'system-ui, sans-serif';

/** @type {Map<string, string>} */
const colours = new Map();

/** @param {number} index */
export function paletteColour(index) {
  return PALETTE[index % PALETTE.length];
}

/**
 * One of the variables of theme.css. Ask at each drawing, since the theme can change.
 * @param {string} name
 */
export function themeColour(name) {
  const colour = colours.get(name) ||
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  colours.set(name, colour);
  return colour;
}

export function configureCharts() {
  const {defaults} = Chart;
  defaults.animation = false;
  defaults.maintainAspectRatio = false;
  // A chart copies these when it is made, so only functions can follow the theme.
  defaults.color = () => themeColour('quiet');
  defaults.borderColor = () => themeColour('rule');
  defaults.font.family = FONT;
  defaults.font.size = 11;
  defaults.plugins.legend.display = false;
  defaults.plugins.tooltip.displayColors = false;
  defaults.plugins.tooltip.bodyFont = {size: 12};
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
    colours.clear();
    Object.values(Chart.instances).forEach((chart) => chart.update());
  });
}
