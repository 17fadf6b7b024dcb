import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { question } from "../api/token";
import { TextField } from "./fields";

function Dialog({ reason, answer }: { reason: string; answer: (token?: string) => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const text = useSignal("");
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby="token-title" onClose={() => answer()}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          answer(text.value.trim());
        }}
      >
        <h2 id="token-title">Access token</h2>
        <p>{reason}</p>
        <TextField
          label="Token"
          state={text}
          type="password"
          required
          pattern="\s*[!-~]+\s*"
          hint="The server's MARGINAL_TOKEN. It is kept until this tab is closed."
        />
        <div class="row">
          <button class="primary">Continue</button>
          <button type="button" onClick={() => answer()}>
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function TokenPrompt() {
  const asked = question.value;
  return asked ? <Dialog reason={asked.reason} answer={asked.answer} /> : null;
}
