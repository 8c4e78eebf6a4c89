const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["data/web/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["tests/**/*.js", "*.cjs"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
];
