import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools", "dist"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.serviceworker } } },
];
