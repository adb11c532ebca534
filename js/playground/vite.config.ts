import { defineConfig } from "vite";

// With relative addresses, the built page works from any folder of any static host.
export default defineConfig({ base: "./" });
