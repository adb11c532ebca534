import rings from "./shaders/rings.wesl";

// Reflection gives the layout, so the host's code has no offsets in it.
const frame = rings.reflection.structs.find(({ name }) => name === "Frame")!;
const time = frame.members.find(({ name }) => name === "time")!;
const caption = document.querySelector("p")!;
caption.textContent = `Frame has ${frame.size} bytes, with time at ${time.offset}.`;

const adapter = await navigator.gpu?.requestAdapter();
if (adapter) {
    animate(await adapter.requestDevice());
} else {
    caption.append(" This browser has no WebGPU to draw with.");
}

function animate(device: GPUDevice): void {
    const context = document.querySelector("canvas")!.getContext("webgpu") as GPUCanvasContext;
    const format = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device, format });

    const module = device.createShaderModule(rings);
    const pipeline = device.createRenderPipeline({
        layout: "auto",
        vertex: { module },
        fragment: { module, targets: [{ format }] },
    });
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ size: frame.size, usage });
    const group = device.createBindGroup({
        layout: pipeline.getBindGroupLayout(0),
        entries: [{ binding: 0, resource: { buffer } }],
    });

    requestAnimationFrame(function draw(milliseconds: number): void {
        device.queue.writeBuffer(buffer, time.offset, Float32Array.of(milliseconds / 1000));
        const commands = device.createCommandEncoder();
        const view = context.getCurrentTexture().createView();
        const pass = commands.beginRenderPass({
            colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }],
        });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.draw(3);
        pass.end();
        device.queue.submit([commands.finish()]);
        requestAnimationFrame(draw);
    });
}
