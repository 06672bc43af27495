package result

import "testing"

func TestTotalsReadFieldsAsPeopleWriteThem(t *testing.T) {
	for memory, want := range map[string]string{
		"768 GB (24 x 32 GB)": "1536 GB", "24 x 32 GB": "1536 GB", "1,536 GB": "3 TB", "1,5 TB": "3 TB",
		"1.5TiB": "3 TB", "96G": "192 GB", "512 MB": "1 GB", "plenty": "",
	} {
		var d Description
		for _, field := range [][2]string{{"count", "2"}, {"hw_memory", memory}, {"hw_ncores", "256 (2 x 128)"}, {"purpose", "Computing"}} {
			d.Fields = append(d.Fields, Field{Name: "node_a_" + field[0], Lines: []string{field[1]}})
		}
		if got := d.Totals(); got.Memory != want || got.Cores != 512 {
			t.Errorf("two nodes of %q add up to %+v", memory, got)
		}
	}
}
