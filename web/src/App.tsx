import { useEffect, useRef } from "preact/hooks";
import { access, READ_ONLY, useAccess } from "./api/access";
import { askForToken, isTokenNeeded, signOut, token } from "./api/token";
import { JobPage } from "./jobs/JobPage";
import { JobsPage } from "./jobs/JobsPage";
import { ModelPage } from "./pka/ModelPage";
import { PkaPage } from "./pka/PkaPage";
import { RankerPage, RankersPage } from "./rankers/RankersPage";
import { RankPage } from "./ranking/RankPage";
import { route } from "./route";
import { Heading } from "./ui/layout";
import { TokenPrompt } from "./ui/TokenPrompt";

const PAGES = { rank: "Rank", rankers: "Rankers", pka: "pKa", jobs: "Jobs" };

function Page({ page, item }: { page: string; item: string }) {
  switch (page) {
    case "rank":
      return <RankPage />;
    case "rankers":
      return item ? <RankerPage name={item} /> : <RankersPage />;
    case "pka":
      return item ? <ModelPage name={item} /> : <PkaPage />;
    case "jobs":
      return item ? <JobPage id={item} /> : <JobsPage />;
    default:
      return <Heading title="No such page">Choose one from the menu above.</Heading>;
  }
}

function Account() {
  if (!token.value && !isTokenNeeded.value) return null;
  return (
    <div class="row account">
      <button class="link" onClick={() => void askForToken("Enter the token to use from now on.")}>
        {token.value ? "Change token" : "Sign in"}
      </button>
      {token.value && (
        <button class="link" onClick={signOut}>
          Sign out
        </button>
      )}
    </div>
  );
}

export function App() {
  const { page, item } = route.value;
  const place = `${page}/${item}`;
  useAccess();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(place);
  useEffect(() => {
    if (shown.current === place) return;
    shown.current = place;
    main.current?.focus();
    scrollTo(0, 0);
  }, [place]);
  return (
    <>
      <header class="masthead">
        <a class="brand" href="#/rank" aria-label="Marginal">
          <img src="assets/icon.svg" alt="" width="26" height="26" />
          <span>Marginal</span>
        </a>
        <nav aria-label="Pages">
          {Object.entries(PAGES).map(([name, label]) => (
            <a key={name} href={`#/${name}`} aria-current={name === page ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <Account />
      </header>
      <main ref={main} tabIndex={-1}>
        {access.value?.may_write === false && <p class="notice banner">{READ_ONLY}</p>}
        <Page key={place} page={page} item={item} />
      </main>
      <footer>
        <a href="docs/">API manual</a>
        <a href="assets/licences.txt">Libraries and licences</a>
      </footer>
      <TokenPrompt />
    </>
  );
}
