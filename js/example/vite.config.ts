import smalt from "smalt/vite";
import { defineConfig } from "vite";

export default defineConfig({
    plugins: [smalt({ options: { conditions: { VIGNETTE: true } } })],
});
