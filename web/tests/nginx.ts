// The shipped nginx configuration, in front of one server.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { expect } from "@playwright/test";

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

export async function startNginx(configuration: string, folder: string, server: string) {
  const front = `127.0.0.1:${await freePort()}`;
  const site = readFileSync(configuration, "utf8")
    .replaceAll(/127\.0\.0\.1:808[12]/g, new URL(server).host)
    .replace("127.0.0.1:8080", front);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (use) => `${use}_temp_path ${use};`,
  );
  const frame = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${temporary.join(" ")}\n${site} }`;
  writeFileSync(`${folder}/nginx.conf`, frame);
  const env = { ...process.env, PATH: `${process.env.PATH ?? ""}:/usr/sbin` };
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "nginx.log"], { env });
  const closed = once(nginx, "close");
  await expect.poll(() => existsSync(`${folder}/nginx.pid`)).toBe(true);
  const stop = async () => {
    nginx.kill();
    await closed;
  };
  return { url: `http://${front}`, stop };
}
