import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // The scripts of inspect/preview give every page its shared parts, through `ftex`.
    languageOptions: { ecmaVersion: 2022, globals: { ...globals.browser, ftex: "readonly" } },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error", "no-eval": "error" },
  },
  {
    files: ["inspect/preview/*.js", "dump/{charts,invalid,panel,parent}.js", "lint/page/{sides,table}.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
];
