// What importing a shader gives under the Vite plugin.

declare module "*.wgsl" {
    const shader: import("smalt").Shader;
    export const code: string;
    export const reflection: import("smalt").Reflection;
    export default shader;
}

declare module "*.wesl" {
    const shader: import("smalt").Shader;
    export const code: string;
    export const reflection: import("smalt").Reflection;
    export default shader;
}
