// Runs axe-core, which is already in this world, and keeps what a finding needs.

/** More nodes of one rule on one page add nothing that a reader could use. */
var MOST_NODES = 40;

/**
 * @param {import('axe-core').Result} result
 * @param {import('axe-core').NodeResult} node
 * @param {boolean} certain
 */
function condense({ id, help, helpUrl, tags }, node, certain) {
  const checks = [...node.any, ...node.all, ...node.none];
  const contrast = certain && id === 'color-contrast' ? checks[0]?.data : null;
  return {
    rule: id,
    help,
    link: helpUrl,
    wcag: tags.some((tag) => /^wcag2\d?aa?$/.test(tag)),
    certain,
    path: node.target,
    message: contrast
      ? `has a contrast of ${contrast.contrastRatio}:1 where ${contrast.expectedContrastRatio} is needed`
      : checks
          .slice(0, 2)
          .map((check) => check.message)
          .join('; '),
    colours: contrast ? `${contrast.fgColor} on ${contrast.bgColor}` : null,
  };
}

/** What a narrow layout most often gets wrong: the name of a control that only it shows. */
var NAME_RULES = ['button-name', 'link-name', 'label', 'select-name', 'image-alt', 'aria-command-name'];

/** @param {boolean} namesOnly */
async function runAxe(namesOnly) {
  /** @type {typeof import('axe-core')} */
  const axe = Reflect.get(window, 'axe');
  const toolbars = [
    'vercel-live-feedback',
    'nextjs-portal',
    '[data-netlify-deploy-id]',
    '#lovable-badge',
    'astro-dev-toolbar',
  ];
  const { violations, incomplete } = await axe.run(
    { exclude: toolbars.map((selector) => [selector]) },
    {
      resultTypes: ['violations', 'incomplete'],
      preload: { assets: ['media'], timeout: 3000 },
      ...(namesOnly ? { runOnly: NAME_RULES, preload: false } : { rules: { 'frame-tested': { enabled: false } } }),
    },
  );
  return [
    ...violations.flatMap((result) => result.nodes.slice(0, MOST_NODES).map((node) => condense(result, node, true))),
    // An icon such as × is no label to compare a name with.
    ...incomplete
      .filter(({ id }) => id !== 'label-content-name-mismatch')
      .flatMap((result) => result.nodes.slice(0, 3).map((node) => condense(result, node, false))),
  ];
}
