import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { IconButton } from './button';
import './code.css';

/** Text to copy, such as SQL or a token. */
export function CodeBlock({ label, children }: { label: string; children: string }): ReactNode {
  const text = useRef<HTMLPreElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(children);
      setCopied(true);
    } catch {
      // A page served over plain HTTP has no clipboard, so the text is left selected.
      if (text.current) getSelection()?.selectAllChildren(text.current);
    }
  };
  return (
    <div className="code-block">
      <pre ref={text}>{children}</pre>
      <IconButton
        icon={isCopied ? Check : Copy}
        label={isCopied ? 'Copied' : `Copy ${label}`}
        small
        onClick={() => void copy()}
        onBlur={() => setCopied(false)}
      />
    </div>
  );
}
